"""What a skilled user of Python would write in place of each command that ../../commands.py times.

They make no report, no chance check and no check of their input. Each imports only what it uses.
"""
