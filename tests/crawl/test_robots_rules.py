"""Parsing and matching of robots.txt, including the examples of RFC 9309."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pusift.crawl.robots_rules import parse_robots_txt

SECTION_5_1 = """User-Agent: *
Disallow: *.gif$
Disallow: /example/
Allow: /publications/

User-Agent: foobot
Disallow:/
Allow:/example/page.html
Allow:/example/allowed.gif

User-Agent: barbot
User-Agent: bazbot
Disallow: /example/page.html

User-Agent: quxbot
"""
TARGETS = ["/", "/a.gif", "/example/page.html", "/example/allowed.gif", "/publications/a.gif"]


def is_allowed(text, target):
    return parse_robots_txt(text, "pusift").is_target_allowed(target)


@pytest.mark.parametrize(
    ("product_token", "expected"),
    [
        ("otherbot", [True, False, False, False, True]),
        ("foobot", [False, False, True, True, False]),
        ("barbot", [True, True, False, True, True]),
        ("bazbot", [True, True, False, True, True]),
        ("quxbot", [True] * 5),
    ],
)
def test_example_of_section_5_1(product_token, expected):
    rules = parse_robots_txt(SECTION_5_1, product_token)
    assert [rules.is_target_allowed(target) for target in TARGETS] == expected


@pytest.mark.parametrize(
    "line", ["Foo: bar", "Sitemap: /map", "Crawl-delay: 1", "Request-rate: 1/5", "", "# x", "text"]
)
@pytest.mark.parametrize("newline", ["\n", "\r", "\r\n"])
def test_other_lines_do_not_end_a_group(line, newline):
    lines = ["User-agent: pusift", line, "User-agent: x", line, "Disallow: /"]
    assert not is_allowed(newline.join(lines), "/a")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("\ufeffuser-AGENT : *\n\tDISALLOW\t:\t/a # comment", False),
        ("User agent *\nDissallow /a", False),
        ("User-agent: *\nDisallow: /\n\nUser-agent: PUSIFT\nDisallow:", True),
        ("User-agent: x\nUser-agent: pusift/2 # us\nDisallow: /", False),
        ("User-agent: pusift\nDisallow: /a\nUser-agent: pusift\nDisallow: /x", False),
        (
            "User-agent: *\nDisallow: /x\nUser-agent: y\nAllow: /\nUser-agent: *\nDisallow: /a",
            False,
        ),
        ("User-agent: pusift\nDisallow:\nUser-agent: x\nDisallow: /", True),
        ("User-agent: pu\nAllow: /\nUser-agent: *\nDisallow: /", False),
        ("User-agent: pusift-news\nDisallow: /", True),
        ("User-agent: *\n# \x85Disallow: /", True),
        ("Disallow: /", True),
    ],
)
def test_groups_are_selected_and_merged_by_product_token(text, expected):
    assert is_allowed(text, "/a") == expected


@pytest.mark.parametrize(
    ("rules", "target", "expected"),
    [
        ("Disallow: /\nAllow: /index.html", "/", False),
        ("Disallow: /\nAllow: /a/index.html", "/a/", False),
        ("Disallow: /", "/robots.txt", True),
        ("Allow: /page/\nDisallow: /page/disallowed.gif", "/page/disallowed.gif", False),
        ("Disallow: /a\nAllow: /a", "/a", True),
        ("Disallow: /%61\nAllow: /a", "/a", True),
        ("Disallow: /A", "/a", True),
        ("Disallow: /a$", "/a?", True),
        ("Disallow: /a$", "/a$", True),
        ("Disallow: /a$b", "/a$b", False),
        ("Disallow: /a/b", "/a%2Fb", True),
        ("Disallow: /a%2Fb", "/a%2fb", False),
        ("Disallow: /*?", "/a%3F", True),
        ("Disallow: /*%2F", "/a?b=%2F", False),
        ("Disallow: /*//", "/a?b=//", False),
        ("Disallow: /*27", "/%27", True),
        ("Disallow: /Crohn's", "/Crohn%27s", False),
        ("Disallow: /caf%E9", "/caf%E8", True),
        # From sections 2.2.2 and 2.2.3.
        ("Disallow: /foo/bar?baz=https://foo.bar", "/foo/bar?baz=https%3A%2F%2Ffoo.bar", False),
        ("Disallow: /foo/bar?baz=https%3A%2F%2Ffoo.bar", "/foo/bar?baz=https://foo.bar", False),
        ("Disallow: /foo/bar/ツ", "/foo/bar/%E3%83%84", False),
        ("Disallow: /foo/bar/%E3%83%84", "/foo/bar/%e3%83%84", False),
        ("Disallow: /foo/bar/%62%61%7A", "/foo/bar/baz", False),
        ("Disallow: /this/*/exactly", "/this/a/b/exactly", False),
        ("Disallow: /path/file-with-a-%2A.html", "/path/file-with-a-*.html", False),
        ("Disallow: /path/file-with-a-%2A.html", "/path/file-with-a-b.html", True),
        ("Disallow: /path/foo-%24", "/path/foo-$", False),
    ],
)
def test_longest_matching_rule_applies(rules, target, expected):
    assert is_allowed(f"User-agent: *\n{rules}", target) == expected


@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.text("ab*", max_size=6), st.sampled_from(["", "$"]), st.text("ab", max_size=7))
def test_wildcards_match_like_a_regular_expression(pattern, anchor, path):
    is_match = bool(re.match(pattern.replace("*", ".*") + anchor, path))
    assert is_allowed(f"User-agent: *\nDisallow: /{pattern}{anchor}", f"/{path}") != is_match


def test_matching_is_bounded_on_pathological_patterns():
    assert is_allowed(f"User-agent: *\nDisallow: /{'*a' * 3000}b", "/" + "a" * 7000)
    text = "User-agent: *\n" + "".join(f"Allow: /*{'a' * 90}{i}aa\n" for i in range(4000))
    assert is_allowed(text, "/a")
    assert not is_allowed(text, "/" + "a" * 7000)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("User-agent: *\nDisallow: /x\nCrawl-delay: 2.5", 2.5),
        ("User-agent: x\nCrawl-delay: 600\nUser-agent: *\nDisallow: /x", 0),
        ("User-agent: *\nCrawl-delay: nan\nCrawl-delay: -1", 0),
    ],
)
def test_crawl_delay_applies_to_the_preceding_user_agents(text, expected):
    assert parse_robots_txt(text, "pusift").crawl_delay == expected
