"""Does a stale duplicate make an agent wrong, or only unsure?"""
