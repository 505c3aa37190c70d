"""What each kind of site answers: a request in, a response out, with no sockets."""
