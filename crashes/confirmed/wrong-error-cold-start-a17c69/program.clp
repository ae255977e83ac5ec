clfuzz 1
cold_start
