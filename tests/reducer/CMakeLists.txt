clobber_test(reducer LINK reducer RUNS clobber-analyser)
