"""Agreement between any number of people, on any shape of layer.

`report`, `page` and `spreadsheet` are plain Python, for the window too. `measuring` leads to the rest,
which needs NumPy.
"""
