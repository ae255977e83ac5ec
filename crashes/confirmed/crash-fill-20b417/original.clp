clfuzz 1
repeat 100000
  b = buffer size=8 data=1
  s = sub_buffer b origin=0 size=1
  fill s pattern=0x01
  release s
  fill b pattern=0x01
end
