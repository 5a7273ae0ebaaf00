datasets:
  reuters:
    labeled: {corpus: reuters-r8}
    topics: [acq, crude, trade]
text: {tokens: letters}
selectors: [df, tf_df]
sizes: [200, 2000]
estimates: false
