programs = ['action-group', 'agent', 'conversation', 'diff', 'test']
