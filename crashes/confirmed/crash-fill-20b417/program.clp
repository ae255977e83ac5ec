clfuzz 1
repeat 60000
  b1 = buffer size=1
  s1 = sub_buffer b1 origin=0 size=1
  fill s1 pattern=0x01
  release s1
  read b1
end
