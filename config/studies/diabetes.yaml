# Kaboutari et al.'s data collection: pages on diabetes against a random sample of the web.
# Download https://curlie.org/directory-dl as curlie-rdf-all.tar.gz into the working directory.
# The paper's authors selected P and the test pages manually. This study uses Curlie's topics instead.
# The three slices are disjoint. See docs/crawling.md.
datasets:
  diabetes:
    positive:
      dump: &dump curlie-rdf-all.tar.gz
      include: &diabetes Health/*Diabetes
      slice: [0, 0.4]
      sample: 539
    unlabeled:
      dump: *dump
      exclude: [World, Adult]  # World holds the languages other than English
      slice: [0.4, 0.6]
      sample: 5700
    test_positive:
      dump: *dump
      include: *diabetes
      slice: [0.6, 1]
      sample: 600
    test_negative:
      dump: *dump
      exclude: [World, Adult, "*Diabet*"]
      slice: [0.6, 1]
      sample: 2500

# Add `contact: <your e-mail address>`, so that a site's owner can reach you.
crawl: {allow_private: false, delay: 1.0}

# The selectors, sizes and learners are the defaults, which are the paper's.
text: {stopwords: english, tokens: letters}
