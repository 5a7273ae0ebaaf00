"""Process capability and control charts."""
