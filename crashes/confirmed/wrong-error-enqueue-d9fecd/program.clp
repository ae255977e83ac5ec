clfuzz 1
repeat 10000
  c1 = command_buffer
  finalize c1
  enqueue c1
  q1 = queue
  finish
  enqueue c1
end
