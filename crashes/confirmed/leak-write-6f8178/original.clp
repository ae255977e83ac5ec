clfuzz 1
repeat 200 leaks=yes
  b1 = buffer size=8192 data=82
  read b1 size=1
  s1 = sub_buffer b1 origin=0 size=1302
  s2 = sub_buffer b1 origin=7936 size=32
  c1 = command_buffer flags=MUTABLE_KHR
  b2 = buffer size=131072 data=212
  k43 = kernel turn_triples
  set_args k43 b2,b2
  launch k43 size=64 offset=16383 local=64
  s44 = sub_buffer b2 origin=130560 size=492
  s45 = sub_buffer b2 origin=0 size=49153
  thread
    q46 = queue modern=yes
    launch k43 size=7 flush=yes
    launch k43 size=512
    launch k43 task=yes
    launch k43 size=64 offset=3583 local=64
  thread
    q47 = queue modern=yes
  join
  copy b2 b1 source_offset=30720 target_offset=8181 size=11 queue=c1 event=e1
  finalize c1
  enqueue c1
  finish
  enqueue c1
  finish
  enqueue c1
  s3 = sub_buffer b1 origin=256 size=1254
  fill s3 pattern=0x2f303132333435363738393a3b3c3d3e3f404142434445464748494a4b4c4d4e offset=1216 size=32
  fill b1 pattern=0x1b80e54aaf1479de43a80d72d73ca106 size=576
  write b1 offset=8188 size=1 data=13
  finish
  enqueue c1 event=e2
  read b1 event=e3
  read b2
  launch k43 size=10240 local=1 event=e48
  read b2 flush=yes
end
