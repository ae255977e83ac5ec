clfuzz 1
marker event=e1
barrier legacy=yes wait=e1
