"""Signs of syntactic complexity (Evans 2020): the words and marks that link or bound constituents."""
