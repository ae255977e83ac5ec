clfuzz 1
repeat 200 leaks=yes
  b1 = buffer size=129
  s1 = sub_buffer b1 origin=128 size=1
  s2 = sub_buffer b1 origin=0 size=1
  read b1
end
