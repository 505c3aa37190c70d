"""Readers and writers of capture formats. Each deals in `messages.Exchange`."""
