programs = ['agent', 'conversation', 'diff', 'test']
