clfuzz 1
repeat 200 leaks=yes
  thread
    finish
end
