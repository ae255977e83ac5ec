clfuzz 1
b1 = buffer size=137
b2 = buffer size=1
native_copy b2 b1 target_offset=136 size=1
