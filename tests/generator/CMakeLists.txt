clobber_test(generator LINK generator oracle RUNS clobber-analyser)
