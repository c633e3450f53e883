"""Calls Footnote's tools through the official Python client, and prints what it got as JSON.

    mcp_client.py CALLS URL TOKEN
    mcp_client.py CALLS PROGRAM ARGUMENT...

CALLS is a JSON list of pairs: a tool's name and its arguments.
"""

import asyncio
import json
import os
import sys
from typing import Any

import httpx2
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client

from mcp import Client, StdioServerParameters


async def main(calls: list[tuple[str, dict[str, Any]]], server: str, rest: list[str]) -> None:
    if server.startswith("http://"):
        http = httpx2.AsyncClient(headers={"Authorization": f"Bearer {rest[0]}"}, trust_env=False, timeout=120)
        transport = streamable_http_client(server, http_client=http)
    else:
        transport = stdio_client(StdioServerParameters(command=server, args=rest, env=dict(os.environ)))
    async with Client(transport) as client:
        tools = [tool.name for tool in (await client.list_tools()).tools]
        results = [await client.call_tool(name, arguments) for name, arguments in calls]
    print(json.dumps({"tools": tools, "results": [result.model_dump(by_alias=True) for result in results]}))


if __name__ == "__main__":
    asyncio.run(main(json.loads(sys.argv[1]), sys.argv[2], sys.argv[3:]))
