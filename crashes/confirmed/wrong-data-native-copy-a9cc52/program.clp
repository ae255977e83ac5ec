clfuzz 1
b1 = buffer size=2 data=1
native_copy b1 b1 target_offset=1 size=1
read b1
