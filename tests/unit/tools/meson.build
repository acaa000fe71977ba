programs = ['mcp', 'mcp-reply']
