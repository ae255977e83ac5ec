clfuzz 1
w1 = usm size=1 kind=shared flags=INITIAL_PLACEMENT_DEVICE_INTEL
