"""A server on the official Python SDK, with synthetic data. It notes each call in calls.log."""

import anyio
from mcp.server.mcpserver import Context, Image, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import BaseModel

server = MCPServer("rates")


class Rate(BaseModel):
    currency: str
    yen: float


def note(line: str) -> None:
    with open("calls.log", "a") as log:
        print(line, file=log)


@server.tool()
async def rates(currencies: list[str], context: Context, fee: float = 0) -> list[Rate]:
    """Today's rates in yen."""
    note("rates")
    await context.report_progress(1, 2)
    return [Rate(currency=currency, yen=151.37 + fee) for currency in currencies]


@server.tool()
def table() -> str:
    return "店舗,目標\n天神,120\n"


@server.tool()
def picture():
    return ["The logo:", Image(data=b"not for the model", format="png")]


@server.tool()
def fail() -> str:
    raise ToolError("The market is closed")


@server.tool()
async def slow() -> str:
    note("slow")
    try:
        await anyio.sleep(600)
    finally:
        note("cancelled")
    return "late"


server.run()
