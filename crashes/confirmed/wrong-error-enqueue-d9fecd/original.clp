clfuzz 1
repeat 20000
  c1 = command_buffer
  finalize c1
  enqueue c1
  q2 = queue
  marker queue=q2
  finish
  enqueue c1
end
