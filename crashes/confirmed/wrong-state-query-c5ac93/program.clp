clfuzz 1
w1 = usm size=1 kind=shared
usm_migrate w1 size=1
query w1 MEM_ALLOC_TYPE_INTEL
