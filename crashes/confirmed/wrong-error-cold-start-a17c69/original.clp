clfuzz 1
cold_start threads=3
b1 = buffer size=256 data=129
copy b1 b1 source_offset=128 size=128
copy b1 b1 target_offset=248 size=5 event=e2
read b1
