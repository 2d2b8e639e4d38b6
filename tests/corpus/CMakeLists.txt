clobber_test(corpus LINK corpus)
