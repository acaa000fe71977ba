programs = ['base', 'legible']
