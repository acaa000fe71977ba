programs = ['chart-formats', 'check', 'text-call', 'preview', 'replay', 'revision', 'table-rows', 'transcript', 'versions', 'workspace', 'test-run']
support = net_support
