clobber_test(db LINK db)
