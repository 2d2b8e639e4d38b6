clobber_test(runner LINK runner RUNS clobber-worker fake_driver)
