clfuzz 1
repeat 4
  k1 = kernel grid
  b2 = buffer size=3072 data=132
  set_args k1 b2,2,3
  launch k1 size=1,1 local=1,1
  b3 = buffer size=256 data=174
  copy b3 b2 size=256
  set_args k1 b2,13,7
  launch k1 size=12,6,3 local=6,6,3
  c4 = command_buffer flags=SIMULTANEOUS_USE_KHR|MUTABLE_KHR
  set_args k1 b3,4,6
  launch k1 size=4,4 local=4,2 queue=c4 event=e5
  launch k1 size=1,1 local=1,1 queue=c4
  launch k1 size=4,4 local=4,2 queue=c4
  finalize c4
  fill b3 pattern=0xccf1163b6085aacff4193e6388add2f71c41668bb0d5fa1f44698eb3d8fd22476c91b6db00254a6f94b9de03284d7297bce1062b50759abfe4092e53789dc2e7 offset=192 size=64
  b7 = buffer size=48284 data=62
  set_args k1 b7,8,5
  w8 = usm size=4096 kind=shared
  usm_write w8 data=107 event=e9
  usm_copy w8 w8 source_offset=2 target_offset=2049 size=2047
  launch k1 size=4,2 local=4,2
  usm_free w8 waits=yes
  read b2 flush=yes
  read b3
  read b7
end
