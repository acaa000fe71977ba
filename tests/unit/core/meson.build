programs = ['action-group', 'agent', 'conversation', 'diff', 'missed-calls', 'reach', 'test']
