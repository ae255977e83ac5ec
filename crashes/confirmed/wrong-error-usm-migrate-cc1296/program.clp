clfuzz 1
w1 = usm size=1 kind=shared
usm_migrate w1 size=1
usm_migrate w1 size=1
