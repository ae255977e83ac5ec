clfuzz 1
b1 = buffer size=256 data=86
native_copy b1 b1 source_offset=3 target_offset=116 size=112
read b1 event=e3
