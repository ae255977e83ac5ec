clfuzz 1
w1 = usm size=1025
usm_copy w1 w1 source_offset=1 target_offset=513 size=512
usm_free w1 waits=yes
