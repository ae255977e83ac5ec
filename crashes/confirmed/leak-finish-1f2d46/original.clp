clfuzz 1
repeat 200 leaks=yes
  b1 = buffer size=3865 data=68
  thread
    s6 = sub_buffer b1 origin=384 size=7 flags=READ_ONLY
    read s6 size=7
end
