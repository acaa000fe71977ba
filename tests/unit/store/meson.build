programs = ['assets', 'history', 'store', 'test-storage']
