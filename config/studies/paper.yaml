# The paper's grid on the two corpora that need no manual download.
datasets:
  20newsgroups:
    labeled: {corpus: 20newsgroups}
    topics: all
  reuters:
    labeled: {corpus: reuters-r8}
    topics: [acq, crude, earn, interest, money-fx, ship, trade]  # grain has only 51 documents
text: {tokens: letters}
seeds: [0, 1, 2, 3, 4]
