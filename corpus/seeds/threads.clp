clfuzz 1
# Two threads on one queue and one buffer, and a further context that a buffer outlives.
a = buffer size=256 data=1
thread
  b = buffer size=256
  copy a b
thread
  read a
join
read b
x = context
c = buffer size=64 data=2
release x
read c
