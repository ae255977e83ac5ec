clfuzz 1
i1 = image size=1
write_image i1 event=e1
query e1 EVENT_COMMAND_TYPE
