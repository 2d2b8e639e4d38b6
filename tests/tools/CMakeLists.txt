clobber_test(tools LINK tools RUNS clobber fake_driver SHARDS 4)
