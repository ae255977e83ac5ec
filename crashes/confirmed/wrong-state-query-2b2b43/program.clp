clfuzz 1
w1 = usm size=1
query w1 MEM_ALLOC_DEVICE_INTEL
