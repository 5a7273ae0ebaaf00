"""The crawler, which fetches the URLs of a list or a web directory dump into WARC files."""
