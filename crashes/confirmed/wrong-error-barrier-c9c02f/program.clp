clfuzz 1
u1 = user_event
barrier legacy=yes wait=u1
