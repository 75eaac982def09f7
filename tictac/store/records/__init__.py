"""The back ends of the records: accounts, ratings and all else that outlives a match.

A feature declares what it asks of the records in its `requests.py`, answers that with SQL in its
module or package `queries`, and has its tables in `tables.py`. Only a node that opens the records
imports those two, and with them SQLAlchemy.
"""
