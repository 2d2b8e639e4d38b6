clobber_test(oracle LINK oracle RUNS clobber-analyser)
