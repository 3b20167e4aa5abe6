"""Small versions of four earlier approaches, for chapter 10.

They follow summaries of the papers, not the papers' own text: each file says what it simplifies.
"""
