"""The compound clause or complex constituent around a sign (Evans 2020, chapter 4)."""
